function p = multivariateGaussian(X, mu, Sigma2)
% Supplied. The Gaussian density at every row of X.
%
% X: m x n.
% mu: n entries.
% Sigma2: the n variances, or a whole covariance matrix, n x n.
% Returns p, m x 1.
  if isvector(Sigma2)
    Sigma2 = diag(Sigma2);
  end
  gaps = X - mu(:)';
  p = exp(-sum((gaps / Sigma2) .* gaps, 2) / 2) / sqrt(det(2 * pi * Sigma2));
end
