function J = computeCostMulti(X, y, theta)
  J = computeCost(X, y, theta);
end
