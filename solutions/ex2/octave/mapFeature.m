function features = mapFeature(x1, x2, degree)
% Supplied. Every product of powers of x1 and x2 up to a total degree, which is 6 if left out.
%
% x1, x2: m x 1.
% Returns m x 28 for degree 6: 1, x1, x2, x1^2, x1 x2, x2^2, x1^3, ..., x2^6.
  if nargin < 3
    degree = 6;
  end
  features = zeros(numel(x1), 0);
  for d = 0:degree
    for k = 0:d
      features(:, end + 1) = x1(:) .^ (d - k) .* x2(:) .^ k;
    end
  end
end
