#pragma once

#include "harness/core/files.hpp"
#include "harness/core/text.hpp"

namespace phenoproof {

struct ProgramOptions {
  /// Where it runs; by default here.
  Path folder = {};
  /// After so many seconds it is ended; 0 is never.
  double timeout = 0;
  /// NAME=VALUE, for names that the environment lacks.
  Names defaults = {};
  /// Removed if we are killed while it runs.
  Path scratch = {};
};

struct ProgramResult {
  /// 128 and the signal's number if one ended it.
  int status = 0;
  bool timed_out = false;
  /// The last megabyte of both its streams.
  std::string output;
};

/// Runs a program, with no shell and no input. Whatever it has started ends with it, and with us. Throws
/// std::system_error if it cannot be started.
ProgramResult run_program(const Names& arguments, const ProgramOptions& options = {});

}  // namespace phenoproof
