function idx = findClosestCentroids(X, centroids)
  distances = sumsq(permute(X, [1 3 2]) - permute(centroids, [3 1 2]), 3);
  [~, idx] = min(distances, [], 2);
end
