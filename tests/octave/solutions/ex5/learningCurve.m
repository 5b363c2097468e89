function [error_train, error_val] = learningCurve(X, y, Xval, yval, lambda)
  for count = 1:length(y)
    first = 1:count;
    theta = trainLinearReg(X(first, :), y(first), lambda);
    error_train(count) = linearRegCostFunction(X(first, :), y(first), theta, 0);
    error_val(count) = linearRegCostFunction(Xval, yval, theta, 0);
  end
end
