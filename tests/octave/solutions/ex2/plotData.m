function plotData(X, y)
  figure;
  hold on;
  plot(X(y == 1, 1), X(y == 1, 2), "k+");
  plot(X(y == 0, 1), X(y == 0, 2), "ko", "MarkerFaceColor", "y");
  hold off;
end
