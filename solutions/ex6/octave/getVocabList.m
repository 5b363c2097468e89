function vocabList = getVocabList()
% Supplied. 1899 words in alphabetical order, in a column of cells: real stems, and made-up words.
  persistent words
  if isempty(words)
    stems = ["about agenda and anyon ar attach bonu book bui call cash cheap click coffe credit " ...
             "deal discount dollar draft earn emailaddr famili for free friend from guarante " ...
             "have httpaddr includ lectur lunch meet million monei note now number offer order " ...
             "our paper pleas price prize project question remov report review save schedul " ...
             "send team thank that the thi todai tomorrow urgent visit we week will win winner " ...
             "with you your zone"];
    [d, c, b, a] = ndgrid(+"aiou", +"bdfgklmnpr", +"aiou", +"bdfgklmnprtv");
    padding = cellstr(char([a(:), b(:), c(:), d(:), repmat(+"k", numel(a), 1)]));
    words = [strsplit(stems, " ")'; padding];
    words = sort(words(1:1899));
  end
  vocabList = words;
end
