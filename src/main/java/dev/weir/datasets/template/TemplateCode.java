package dev.weir.datasets.template;

import dev.weir.tool.Code;

/// Why a template was refused.
enum TemplateCode implements Code {
  INVALID_TEMPLATE
}
