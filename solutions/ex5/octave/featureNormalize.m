function [X_norm, mu, sigma] = featureNormalize(X)
% Supplied. X with each column at mean 0 and standard deviation 1, and the old mu and sigma as rows.
  mu = mean(X, 1);
  sigma = std(X, 0, 1);
  X_norm = (X - mu) ./ sigma;
end
