function p = predict(Theta1, Theta2, X)
  bias = ones(rows(X), 1);
  hidden = sigmoid([bias, X] * Theta1');
  [~, p] = max([bias, hidden] * Theta2', [], 2);
end
