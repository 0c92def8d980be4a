#pragma once

namespace phenoproof {

/// It is no std::exception, so that it is never taken for the failure of one step.
struct Interrupted {};

/// For a front end that outlives Ctrl-C. While this is set, work on any thread soon throws Interrupted.
void set_interrupted(bool set);
bool interrupted();
void stop_if_interrupted();

}  // namespace phenoproof
