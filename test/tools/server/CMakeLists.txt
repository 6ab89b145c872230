asap_add_unit_test(ServerTest SOURCES ReplyTest.cpp RequestTest.cpp LINK ASAPServer)
