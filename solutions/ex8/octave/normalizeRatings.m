function [Ynorm, Ymean] = normalizeRatings(Y, R)
% Supplied. Subtract from every rating the mean rating of its movie.
%
% Y, R: num_movies x num_users.
% Returns the new Y, still 0 where there is no rating, and the means, num_movies x 1.
  Ymean = sum(Y .* R, 2) ./ max(sum(R, 2), 1);
  Ynorm = (Y - Ymean) .* R;
end
