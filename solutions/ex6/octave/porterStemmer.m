function word = porterStemmer(word)
% Supplied. Martin Porter's rules of 1980, which cut "includes" and "including" to "includ".
  word = lower(word);
  if numel(word) < 3
    return;
  end
  word = uninflected(regexprep(word, '(?<=ss)es$|(?<=i)es$|(?<!s)s$', ""));
  if ends_in(word, "y") && any(sounds(word(1:end - 1)) == "v")
    word(end) = "i";
  end

  % His steps 2 to 4: how many syllables must stay, and the endings, as old or old:new.
  word = new_ending(word, 1, ["ational:ate tional:tion enci:ence anci:ance izer:ize bli:ble " ...
    "alli:al entli:ent eli:e ousli:ous ization:ize ation:ate ator:ate alism:al iveness:ive " ...
    "fulness:ful ousness:ous aliti:al iviti:ive biliti:ble logi:log"]);
  word = new_ending(word, 1, "icate:ic ative alize:al iciti:ic ical:ic ful ness");
  word = new_ending(word, 2, ...
    "al ance ence er ic able ible ant ement ment ent ion ou ism ate iti ous ive ize");

  if ends_in(word, "e") && syllables(word(1:end - 1)) && ~is_short(word(1:end - 1))
    word = word(1:end - 1);
  end
  if ends_in(word, "ll") && syllables(word) > 1
    word = word(1:end - 1);
  end
end

function word = uninflected(word)
  if ends_in(word, "eed")
    if syllables(word(1:end - 3))
      word = word(1:end - 1);
    end
    return;
  end
  root = regexprep(word, '(ed|ing)$', "");
  if strcmp(root, word) || ~any(sounds(root) == "v")
    return;
  elseif ends_in(root, '([^aeioulsz])\2')
    word = root(1:end - 1);
  elseif ends_in(root, "at|bl|iz") || is_short(root)
    word = [root, "e"];
  else
    word = root;
  end
end

function word = new_ending(word, least, endings)
  olds = strrep(regexprep(endings, ':\w+', ""), " ", "|");
  old = regexp(word, ["(", olds, ")$"], "match", "once");
  root = word(1:end - numel(old));
  if ~isempty(old) && syllables(root) >= least && (~strcmp(old, "ion") || ends_in(root, "s|t"))
    word = [root, regexp(endings, ['(?<=\<', old, ':)\w+'], "match", "once")];
  end
end

function yes = ends_in(word, pattern)
  yes = ~isempty(regexp(word, ["(", pattern, ")$"], "once"));
end

function pattern = sounds(word)
% v for each vowel and c for each consonant. A y after a consonant is a vowel.
  pattern = word;
  for k = 1:numel(word)
    if any(word(k) == "aeiou") || (word(k) == "y" && k > 1 && pattern(k - 1) == "c")
      pattern(k) = "v";
    else
      pattern(k) = "c";
    end
  end
end

function count = syllables(word)
  count = numel(strfind(sounds(word), "vc"));
end

function yes = is_short(word)
  yes = ends_in(sounds(word), "cvc") && ~ends_in(word, "w|x|y") && syllables(word) == 1;
end
