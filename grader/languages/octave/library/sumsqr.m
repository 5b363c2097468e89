function total = sumsqr(values)
% Supplied. The sum of the squares of all entries.
  total = sumsq(values(:));
end
