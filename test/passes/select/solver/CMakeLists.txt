asap_add_unit_test(SolverTest SOURCES SolverTest.cpp LINK ASAPSolver)
