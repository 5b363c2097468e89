function model = svmTrain(X, Y, C, kernelFunction, tol, max_passes)
% Supplied. Train an SVM, and return the model for svmPredict.
%
% X: m x n, with no column of ones. Y: m x 1, each 0 or 1.
% C: the price of an example on the wrong side of its margin.
% kernelFunction: a function of two examples, such as @(x1, x2) gaussianKernel(x1, x2, sigma).
% tol, max_passes: when to stop; see solveDual. They may be left out.
  if ~is_function_handle(kernelFunction)
    error("svmTrain needs the kernel as a function: write @(x1, x2) in front of its call");
  end
  if nargin < 5 || isempty(tol)
    tol = 1e-3;
  end
  if nargin < 6 || isempty(max_passes)
    max_passes = 5;
  end
  [weights, b] = solveDual(kernelMatrix(X, X, kernelFunction), Y(:), C, tol, max_passes);
  support = weights ~= 0;
  model.X = X(support, :);
  model.y = sign(weights(support));
  model.alphas = abs(weights(support));
  model.b = b;
  model.w = X' * weights;  % the weight of each feature, if the kernel is linear
  model.kernelFunction = kernelFunction;
end
