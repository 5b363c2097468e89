function [theta, J_history] = gradientDescentMulti(X, y, theta, alpha, num_iters)
  [theta, J_history] = gradientDescent(X, y, theta, alpha, num_iters);
end
