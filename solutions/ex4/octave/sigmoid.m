function g = sigmoid(z)
% Supplied. The sigmoid of every entry of z.
  g = exp(min(z, 0)) ./ (1 + exp(-abs(z)));
end
