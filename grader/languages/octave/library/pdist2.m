function D = pdist2(A, B, metric)
% Supplied. D(i, j) is the distance from row i of A to row j of B.
%
% metric: "euclidean", which is the default, or "squaredeuclidean".
  D = sumsq(permute(A, [1 3 2]) - permute(B, [3 1 2]), 3);
  if nargin < 3 || strcmpi(metric, "euclidean")
    D = sqrt(D);
  elseif ~any(strcmpi(metric, {"squaredeuclidean", "sqeuclidean"}))
    error("pdist2: only Euclidean distances are available here");
  end
end
