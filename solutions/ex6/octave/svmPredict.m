function predictions = svmPredict(model, X)
% Supplied. The predicted label, 0 or 1, of each row of X.
  if columns(X) == 1 && columns(model.X) > 1
    X = X';  % one example, given as a column
  end
  K = kernelMatrix(X, model.X, model.kernelFunction);
  predictions = double(K * (model.alphas(:) .* model.y(:)) + model.b >= 0);
end
