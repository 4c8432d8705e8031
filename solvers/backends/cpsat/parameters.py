"""Users' CP-SAT parameters: reading them, and knowing which keep an enumeration exact."""

from collections.abc import Mapping

from google.protobuf import text_encoding, text_format
from ortools.sat.sat_parameters_pb2 import SatParameters

from nqsolve.errors import InputError
from nqsolve.wording import quoted

# These change the order or the cost of the search, or stop it with a status that says so.
_HARMLESS = {
    *("name", "random_seed", "log_search_progress", "log_to_stdout", "log_to_response"),
    *("max_time_in_seconds", "max_deterministic_time", "max_number_of_conflicts"),
    *("max_memory_in_mb", "stop_after_first_solution", "enumerate_all_solutions"),
    *("search_branching", "randomize_search", "search_random_variable_pool_size"),
    *("preferred_variable_order", "initial_polarity", "use_phase_saving", "use_erwa_heuristic"),
    *("random_polarity_ratio", "random_branches_ratio", "variable_activity_decay"),
    *("permute_variable_randomly", "permute_presolve_constraint_order"),
    *("restart_algorithms", "default_restart_algorithms", "restart_period"),
    *("minimization_algorithm", "binary_minimization_algorithm"),
    *("subsumption_during_conflict_analysis", "clause_cleanup_period", "clause_cleanup_lbd_bound"),
    *("cp_model_presolve", "cp_model_probing_level", "symmetry_level", "linearization_level"),
    *("use_sat_inprocessing", "expand_alldiff_constraints", "max_alldiff_domain_size"),
}
_HARMLESS_AT = {"num_workers": 1, "num_search_workers": 1}
_HARMLESS_AT["keep_all_feasible_solutions_in_presolve"] = True


def parameters_of(options: Mapping[str, str]) -> SatParameters:
    """Checked by protobuf's own parser."""
    parameters = SatParameters()
    for name, value in options.items():
        field = parameters.DESCRIPTOR.fields_by_name.get(name)
        if field is None:
            raise InputError(f"CP-SAT has no parameter {quoted(name)}")
        if field.type == field.TYPE_STRING:
            text = '"' + text_encoding.CEscape(value.encode(errors="replace"), False) + '"'
        else:
            text = value.upper() if field.type == field.TYPE_ENUM else value
        try:
            text_format.Merge(f"{name}: {text}", parameters)
        except text_format.ParseError:
            raise InputError(f"{quoted(value)} is not a value for CP-SAT's {name}") from None
    return parameters


def doubt_about(parameters: SatParameters) -> str | None:
    """Why an enumeration with these parameters cannot be trusted, or None if it can."""
    for field, value in parameters.ListFields():
        if field.name in _HARMLESS_AT and value != _HARMLESS_AT[field.name]:
            return f"with that {field.name}, CP-SAT loses solutions and still reports success"
        if field.name not in _HARMLESS | _HARMLESS_AT.keys():
            return f"CP-SAT is not known to list every solution once when {field.name} is set"
    return None
