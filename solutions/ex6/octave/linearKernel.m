function sim = linearKernel(x1, x2)
% Supplied. The kernel of an SVM whose boundary is straight.
  sim = x1(:)' * x2(:);
end
