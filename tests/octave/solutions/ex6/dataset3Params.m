function [C, sigma] = dataset3Params(X, y, Xval, yval)
  choices = [0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30];
  fewest = Inf;
  for price = choices
    for width = choices
      model = svmTrain(X, y, price, @(a, b) gaussianKernel(a, b, width));
      errors = sum(svmPredict(model, Xval) ~= yval);
      if errors < fewest
        [fewest, C, sigma] = deal(errors, price, width);
      end
    end
  end
end
