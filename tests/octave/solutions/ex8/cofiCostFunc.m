function [J, grad] = cofiCostFunc(params, Y, R, num_users, num_movies, num_features, lambda)
  X = reshape(params(1:num_movies * num_features), num_movies, num_features);
  Theta = reshape(params(num_movies * num_features + 1:end), num_users, num_features);
  errors = X * Theta' - Y;
  errors(~R) = 0;
  J = (sumsq(errors(R)) + lambda * sumsq(params)) / 2;
  grad = [vec(errors * Theta); vec(errors' * X)] + lambda * params;
end
