example_programs = [
  shared_module('swiglu', 'custom_op/swiglu.c', dependencies: c10lite_dep),
  executable('classify', 'classify/classify.c', dependencies: [c10lite_dep, dependency('threads')]),
  executable('fine_tune', 'fine_tune/fine_tune.c', dependencies: c10lite_dep),
  executable(
    'generate',
    'char_model/generate.c',
    'char_model/transformer.c',
    'char_model/vocabulary.c',
    dependencies: c10lite_dep,
  ),
  executable('gram', 'gram.c', dependencies: c10lite_dep),
  executable(
    'search',
    'semantic_search/config.c',
    'semantic_search/encoder.c',
    'semantic_search/main.c',
    'semantic_search/text.c',
    'semantic_search/tokenizer.c',
    'semantic_search/unicode.c',
    dependencies: c10lite_dep,
  ),
  executable('train_in_c', 'train_in_c.c', dependencies: c10lite_dep),
]
