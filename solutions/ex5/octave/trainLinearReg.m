function theta = trainLinearReg(X, y, lambda)
% Supplied. The theta, n x 1, that minimizes your linearRegCostFunction on X and y.
%
% The cost is quadratic, so one step of Newton's method lands on its minimum. If many thetas are
% equally good, this is the shortest. Normalize the features first if their scales are far apart.
  if isempty(y)
    error("trainLinearReg: there are no examples to train on");
  end
  n = columns(X);
  steps = eye(n);
  [~, slope] = linearRegCostFunction(X, y, zeros(n, 1), lambda);
  curvature = zeros(n);
  for k = 1:n
    [~, moved] = linearRegCostFunction(X, y, full(steps(:, k)), lambda);
    curvature(:, k) = moved(:) - slope(:);
  end
  theta = -pinv(curvature, 1e-12 * norm(curvature)) * slope(:);
end
