function [J, grad] = linearRegCostFunction(X, y, theta, lambda)
  m = length(y);
  errors = X * theta - y;
  weights = [0; theta(2:end)];
  J = (sumsq(errors) + lambda * sumsq(weights)) / (2 * m);
  grad = (X' * errors + lambda * weights) / m;
end
