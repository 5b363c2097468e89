function [bestEpsilon, bestF1] = selectThreshold(yval, pval)
  thresholds = linspace(min(pval), max(pval), 1001);
  flagged = pval < thresholds;
  [bestF1, best] = max(2 * yval' * flagged ./ (sum(flagged, 1) + sum(yval)));
  bestEpsilon = thresholds(best);
end
