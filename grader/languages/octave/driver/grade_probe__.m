function value = grade_probe__ (position, value)
  % Every traced expression passes through here. Its value may be replaced and noted. See tracing.py.
  global grade_trace__
  grade_trace__.count += 1;
  if (grade_trace__.count > grade_trace__.most)
    error ("the trace is too long");
  end

  k = find (grade_trace__.given_at == position, 1);
  if (! isempty (k) && ! isempty (grade_trace__.given{k}))
    given = grade_trace__.given{k};  % one value for all passes of a loop, or one for each
    value = given{1};
    if (! grade_trace__.repeats(k))
      grade_trace__.given{k} = given(2:end);
    end
  end

  if (grade_trace__.record)
    grade_trace__.positions(end + 1) = position;
    if ((isnumeric (value) || islogical (value)) && isreal (value) && numel (value) <= 4000)
      grade_trace__.values{end + 1} = value;
    else
      grade_trace__.values{end + 1} = "";
    end
  end
end
