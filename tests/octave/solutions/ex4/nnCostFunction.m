function [J, grad] = nnCostFunction(nn_params, input_layer_size, hidden_layer_size, ...
                                    num_labels, X, y, lambda)
  m = rows(X);
  split = hidden_layer_size * (input_layer_size + 1);
  Theta1 = reshape(nn_params(1:split), hidden_layer_size, []);
  Theta2 = reshape(nn_params(split + 1:end), num_labels, []);
  Y = y == 1:num_labels;

  a1 = [ones(m, 1), X];
  z2 = a1 * Theta1';
  a2 = [ones(m, 1), sigmoid(z2)];
  h = sigmoid(a2 * Theta2');
  delta3 = h - Y;
  delta2 = delta3 * Theta2(:, 2:end) .* sigmoidGradient(z2);

  Theta1(:, 1) = 0;
  Theta2(:, 1) = 0;
  weights = [Theta1(:); Theta2(:)];
  losses = -Y .* log(h) - (1 - Y) .* log(1 - h);
  J = (sum(losses(:)) + lambda / 2 * sumsq(weights)) / m;
  grad = ([vec(delta2' * a1); vec(delta3' * a2)] + lambda * weights) / m;
end
