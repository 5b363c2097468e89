function [x, costs, steps] = fmincg(f, x, options)
% Supplied. Minimize f, starting from the column x.
%
% f: a function of x alone that returns [cost, gradient].
% options: from optimset. Only MaxIter is used; the default is 100.
% Returns the best x, the cost after each step, and the number of steps.
%
% It is called like the original course's function of this name. The method is limited-memory BFGS.
  most = 100;
  if nargin > 2 && isfield(options, "MaxIter") && ~isempty(options.MaxIter)
    most = options.MaxIter;
  end
  [cost, slope] = feval(f, x);
  slope = slope(:);
  moves = zeros(numel(x), 0);    % the latest steps, one to a column
  changes = zeros(numel(x), 0);  % how the gradient changed on each
  costs = zeros(0, 1);

  while numel(costs) < most && norm(slope) > 1e-12
    move = downhill(slope, moves, changes);
    improved = false;
    for halvings = 1:40
      [new_cost, new_slope] = feval(f, x + reshape(move, size(x)));
      improved = new_cost < cost + 1e-4 * (slope' * move);
      if improved
        break;
      end
      move = move / 2;
    end
    if ~improved
      break;
    end
    change = new_slope(:) - slope;
    if change' * move > 0
      kept = max(1, columns(moves) - 18):columns(moves);
      moves = [moves(:, kept), move];
      changes = [changes(:, kept), change];
    end
    x = x + reshape(move, size(x));
    cost = new_cost;
    slope = new_slope(:);
    costs(end + 1, 1) = cost;
  end
  steps = numel(costs);
end

function move = downhill(slope, moves, changes)
% A Newton step, with the curvature that the latest steps have shown.
  if isempty(moves)
    move = -slope / max(1, norm(slope));
    return;
  end
  move = -slope;
  curvatures = sum(moves .* changes, 1);
  shares = zeros(size(curvatures));
  for k = columns(moves):-1:1
    shares(k) = moves(:, k)' * move / curvatures(k);
    move = move - shares(k) * changes(:, k);
  end
  move = move * curvatures(end) / sumsq(changes(:, end));
  for k = 1:columns(moves)
    move = move + (shares(k) - changes(:, k)' * move / curvatures(k)) * moves(:, k);
  end
end
