function total = sum (values, varargin)
  % Adds MATLAB's sum (values, "all"). It is used only for code that holds the string "all".
  if (nargin > 1 && strcmp (varargin{1}, "all"))
    total = builtin ("sum", values(:), varargin{2:end});
  else
    total = builtin ("sum", values, varargin{:});
  end
end
