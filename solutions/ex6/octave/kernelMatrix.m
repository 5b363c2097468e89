function K = kernelMatrix(A, B, kernelFunction)
% Supplied. The kernel of each row of A with each row of B.
  if any(strfind(func2str(kernelFunction), "gaussianKernel"))
    % Calls are slow in Octave, and one call is enough to learn how wide a Gaussian kernel is.
    distances = sumsq(permute(A, [1 3 2]) - permute(B, [3 1 2]), 3);
    nearest = min([distances(distances > 1e-9 * max([distances(:); 0]))(:); 1]);
    value = kernelFunction(sqrt(nearest), 0);
    if isscalar(value) && value >= 0 && value < 1
      K = value .^ (distances / nearest);
      return;
    end
  end
  K = zeros(rows(A), rows(B));
  for i = 1:rows(A)
    for j = 1:rows(B)
      K(i, j) = kernelFunction(A(i, :)', B(j, :)');
    end
  end
end
