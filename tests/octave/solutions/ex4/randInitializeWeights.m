function W = randInitializeWeights(L_in, L_out, epsilon_init = 0.12)
  W = epsilon_init * (2 * rand(L_out, L_in + 1) - 1);
end
