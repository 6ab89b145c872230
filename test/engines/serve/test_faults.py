"""No answer is wrong, whatever happens to the server, its disk, its upstream or a clock."""

import contextlib
import email.utils
import random
import resource
import shutil
import threading
import time

import engine
import fleet
import gateway
import servers
import stack


class OurSide(stack.Case):
    def state_files(self):
        files = [path for path in self.state.rglob("*") if path.is_file() and path.stat().st_size]
        self.assertTrue(files)
        return files

    def test_fifty_kills(self):
        self.serve(self.prometheus)
        self.wait_for_the_plan()
        self.asap.stop()
        rng = random.Random(1)

        def kill(process, is_saving, pause):
            # A clean stop saves state, so a kill just after it may leave half a file.
            if is_saving:
                process.terminate()
                time.sleep(pause)
            process.kill()

        for turn in range(50):
            self.fleet.tick()
            self.asap.begin()
            # The others die while they start, plan, load or catch up.
            if turn % 2:
                self.wait_for_the_plan()
            killer = threading.Timer(rng.uniform(0, 0.1 if turn % 2 else 0.4), kill,
                                     [self.asap.process, turn % 4 == 1, rng.uniform(0, 0.03)])
            killer.start()
            while killer.is_alive():
                query, times = rng.choice(self.requests())
                with contextlib.suppress(*servers.BROKEN):
                    if (reply := self.asap.ask(query, **times)).status not in [502, 504]:
                        self.tally.judge(reply, query, **times)
                time.sleep(0.005)
            self.assertIn(self.asap.finish(), [0, -9, -15], self.asap.log)
        self.tally.verify(self, least_share=0.05)

    def test_a_restart_reads_only_what_is_new(self):
        self.serve(self.prometheus)
        history = self.asap.metric("asap_upstream_samples_total")
        self.assertEqual(self.asap.stop(), 0)
        self.fleet.tick()
        self.asap.start()
        self.assertLess(self.asap.metric("asap_upstream_samples_total"), history / 4)
        self.wait_for_the_plan()

    def test_damaged_state(self):
        self.serve(self.prometheus)
        for damage in [lambda data: data[:len(data) // 2], lambda data: b"",
                       lambda data: bytes(len(data)),
                       lambda data: data[:-999] + bytes([data[-999] ^ 4]) + data[-998:]]:
            self.assertEqual(self.asap.stop(), 0)
            for path in self.state_files():
                if path.stat().st_size > 999:
                    path.write_bytes(damage(path.read_bytes()))
            self.fleet.tick()
            self.asap.start()
            self.wait_for_the_plan()
            self.assertIn("warning:", self.asap.log)

    def test_a_full_disk(self):
        self.serve(self.prometheus)
        self.assertEqual(self.asap.stop(), 0)
        for keeps_old_state in [True, False]:
            for path in [] if keeps_old_state else self.state_files():
                path.unlink()
            self.asap.begin()
            # Past this size a write fails, as on a full disk, which only root could make.
            resource.prlimit(self.asap.process.pid, resource.RLIMIT_FSIZE, (2000, 2000))
            self.wait_for_the_plan()
            self.tick()
            self.wait_for_the_plan()
            self.assertEqual(self.asap.stop(), 0)
            self.assertIn("File too large", self.asap.log)
        self.asap.start()
        self.wait_for_the_plan()

    def test_our_clock_jumps(self):
        library = next((engine.ROOT / ".cache/libfaketime").rglob("libfaketimeMT.so.1"))
        shift = self.folder / "shift"
        shift.write_text("+0")
        self.serve(self.prometheus, environment={
            "LD_PRELOAD": str(library), "FAKETIME_TIMESTAMP_FILE": str(shift),
            "FAKETIME_NO_CACHE": "1", "FAKETIME_DONT_FAKE_MONOTONIC": "1"})
        for seconds in [7200, -86400, 0]:
            (self.folder / "next").write_text(f"{seconds:+}")
            (self.folder / "next").replace(shift)
            self.tick()
            self.wait_for_the_plan()
            reply = self.tally.compare(stack.RULES[0])
            self.assertAlmostEqual(reply.json["data"]["result"][0]["value"][0], time.time(),
                                   delta=600)
            ours = email.utils.parsedate_to_datetime(self.asap.request("/-/ready").headers["Date"])
            self.assertAlmostEqual(ours.timestamp(), time.time() + seconds, delta=600)
        self.assertEqual(self.tally.wrong, [])


class TheirSide(stack.Case):
    def setUp(self):
        super().setUp()
        self.gateway = self.enterContext(gateway.Gateway(self.prometheus))

    def test_a_restart(self):
        self.serve(self.prometheus)
        self.wait_for_the_plan()
        self.tick()
        self.prometheus.kill()
        for query, times in self.requests()[::3]:
            reply = self.asap.ask(query, **times)
            self.assertEqual((reply.status, reply.source), (502, "upstream"))
        self.prometheus.start()
        self.tick()
        self.wait_for_the_plan()

    def test_replies_that_hang_are_cut_or_are_partial(self):
        self.serve(self.gateway, "--upstream-timeout=2s")
        for fault in ["partial", "cut", "cut quietly", "hang"]:
            self.wait_until_well()
            self.gateway.fault = fault
            self.tick()
            reply = self.asap.ask(stack.RULES[0], time=self.fleet.newest)
            self.assertEqual(reply.source, "upstream", fault)
            if fault == "partial":
                self.assertEqual(reply.json["warnings"], ["a store is down"])
            elif fault != "cut quietly":
                self.assertEqual(reply.status, 504 if fault == "hang" else 502)
            self.assertEqual(self.asap.request("/-/healthy").status, 200)
            self.gateway.fault = None
        self.gateway.released.set()
        self.wait_until_well()

    def test_history_that_is_cut_or_partial_is_not_stored(self):
        self.serve(self.gateway)
        for fault in ["partial", "cut quietly"]:
            self.asap.kill()
            shutil.rmtree(self.state)
            self.gateway.fault = fault
            self.asap.begin()
            self.asap.wait_for("a read to fail",
                               lambda: self.asap.metric("asap_upstream_read_failures_total"))
            self.gateway.fault = None
            self.wait_for_the_plan()

    def test_its_clock_jumps(self):
        self.serve(self.gateway)
        for shift in [2 * fleet.HOUR, 0, -fleet.HOUR, 0]:
            self.gateway.clock_shift = shift
            # With no time, the server learns the upstream's.
            self.tally.compare(stack.RULES[0])
            self.tick()
            self.tally.compare(stack.RULES[0])
            self.compare_all()
        self.wait_for_the_plan()

    def wait_until_well(self):
        """With so short a timeout, a busy machine may give a 504 too."""
        def is_well():
            replies = [(self.asap.ask(query, **times), query, times)
                       for query, times in self.requests()]
            for reply, query, times in replies:
                if reply.status != 504:
                    self.tally.judge(reply, query, **times)
            return {query for reply, query, _ in replies if reply.source != "upstream"} == {
                *stack.RULES, stack.GRAPH}

        self.asap.wait_for("answers from the plan", is_well)
        self.assertEqual(self.tally.wrong, [], self.asap.log)
