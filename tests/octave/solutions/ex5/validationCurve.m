function [lambda_vec, error_train, error_val] = validationCurve(X, y, Xval, yval)
  lambda_vec = [0; 0.001; 0.003; 0.01; 0.03; 0.1; 0.3; 1; 3; 10];
  for k = 1:numel(lambda_vec)
    theta = trainLinearReg(X, y, lambda_vec(k));
    error_train(k) = linearRegCostFunction(X, y, theta, 0);
    error_val(k) = linearRegCostFunction(Xval, yval, theta, 0);
  end
end
