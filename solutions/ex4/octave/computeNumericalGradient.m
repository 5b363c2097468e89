function estimate = computeNumericalGradient(J, theta, e)
% Supplied. The gradient at theta, estimated by moving each entry up and down by e.
%
% J: a function of theta alone that returns the cost.
% e: 1e-4 if left out.
  if nargin < 3
    e = 1e-4;
  end
  estimate = zeros(size(theta));
  for k = 1:numel(theta)
    step = zeros(size(theta));
    step(k) = e;
    estimate(k) = (J(theta + step) - J(theta - step)) / (2 * e);
  end
end
