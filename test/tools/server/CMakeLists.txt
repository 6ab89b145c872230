asap_add_unit_test(ServerTest SOURCES RecordedTest.cpp ReplyTest.cpp RequestTest.cpp LINK ASAPServer)
