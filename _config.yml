title: Markov Chain Monte Carlo for Linguists
author: ""
copyright: ""
only_build_toc_files: true
exclude_patterns: [_build, ".*", "**.ipynb_checkpoints"]

execute:
  execute_notebooks: force  # for Markdown; tools/site/execution.py runs the notebooks
  timeout: 300
  stderr_output: warn
  raise_on_error: true
  show_tb: true

latex:
  latex_engine: xelatex
  use_jupyterbook_latex: false
  latex_documents: {targetname: book.tex}

sphinx:
  local_extensions: {tools.site: .}
  config:
    # In place of Jupyter Book's own list, whose other members put scripts on
    # every page for features that this book does not use.
    extensions:
      - jupyter_book
      - myst_nb
      - sphinx.ext.autodoc
      - sphinx.ext.napoleon
      - sphinx_book_theme
      - sphinx_comments  # unused, but Jupyter Book always configures it
      - sphinx_copybutton
      - sphinx_external_toc
      - sphinx-mathjax-offline
      - tools.site
    language: en
    html_copy_source: false  # tools/site/download.py writes the notebooks
    numfig: false
    myst_heading_anchors: 3
    nb_merge_streams: true
    # Or each formula would be a stop for the Tab key.
    mathjax3_config: {options: {menuOptions: {settings: {inTabOrder: false}}}}

    # The package's reference. Its docstrings say in words what each argument is.
    default_role: code
    autodoc_typehints: none
    autodoc_member_order: alphabetical
    add_module_names: false
    napoleon_attr_annotations: false
    napoleon_use_param: false
    napoleon_use_rtype: false

    templates_path: [tools/site/templates]
    html_static_path: [book/_static]
    html_favicon: book/_static/icon.svg
    html_css_files: [book.css, cells.css, questions.css, printouts.css]
    html_js_files:
      - [book.js, {defer: defer}]
      - [judge.js, {defer: defer}]
      - [questions.js, {defer: defer}]
    html_context: {default_mode: auto}
    html_sidebars:
      "**": [navbar-logo.html, search-button-field.html, audit-link.html, sbt-sidebar-nav.html]
    html_use_index: false
    html_domain_indices: false
    html_theme_options:
      home_page_in_toc: true
      navbar_persistent: []  # or the search bar appears twice
      footer_content_items: []
      use_fullscreen_button: false
      search_bar_text: Search this book

    latex_domain_indices: false
    latex_table_style: [booktabs]
    latex_additional_files: [tools/site/book.sty]
    latex_elements:
      papersize: a4paper
      pointsize: 11pt
      extraclassoptions: oneside,openany
      babel: \usepackage[british]{babel}
      fncychap: ""
      fontpkg: ""
      makeindex: ""
      printindex: ""
      figure_align: H
      preamble: \usepackage{book}
