function [weights, b] = solveDual(K, y, C, tol, max_passes)
% Supplied. The weights and b of the SVM whose scores on its examples are K * weights + b.
%
% This is sequential minimal optimization: each step moves weight between the two examples that
% disagree most about b. It stops when all agree within tol, or after 50 m max_passes steps.
  high = C * (y == 1);
  low = high - C;
  weights = zeros(size(y));
  wanted = 2 * (y == 1) - 1;  % the b that would put each example on its margin
  barred = [Inf; 0];          % for an example that is at its bound, and for one that is not
  for count = 1:50 * numel(y) * max_passes
    [top, i] = max(wanted - barred(1 + (weights < high)));
    [bottom, j] = min(wanted + barred(1 + (weights > low)));
    if ~(top - bottom > tol)
      break;
    end
    change = K(:, i) - K(:, j);
    step = (top - bottom) / max(change(i) - change(j), 1e-12);
    step = min([step, high(i) - weights(i), weights(j) - low(j)]);
    weights(i) += step;
    weights(j) -= step;
    wanted -= step * change;
  end
  b = (top + bottom) / 2;
end
