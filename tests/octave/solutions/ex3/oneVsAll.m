function all_theta = oneVsAll(X, y, num_labels, lambda)
  X = [ones(rows(X), 1), X];
  all_theta = zeros(num_labels, columns(X));
  settings = optimset("GradObj", "on", "MaxIter", 50);
  for label = 1:num_labels
    cost = @(theta) lrCostFunction(theta, X, y == label, lambda);
    all_theta(label, :) = fmincg(cost, zeros(columns(X), 1), settings);
  end
end
