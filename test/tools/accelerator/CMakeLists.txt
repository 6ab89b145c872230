asap_add_library(ASAPFakeUpstream MLIR SOURCES FakeUpstream.cpp LINK ASAPTestWorkload)
asap_add_unit_test(AcceleratorTest SOURCES AnswerTest.cpp ChangeTest.cpp LearningTest.cpp
  LINK ASAPFakeUpstream)
