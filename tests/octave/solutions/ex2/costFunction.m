function [J, grad] = costFunction(theta, X, y)
  m = length(y);
  h = sigmoid(X * theta);
  J = -sum(y .* log(h) + (1 - y) .* log(1 - h)) / m;
  grad = X' * (h - y) / m;
end
