function g = sigmoidGradient(z)
  g = sigmoid(z) .* sigmoid(-z);
end
