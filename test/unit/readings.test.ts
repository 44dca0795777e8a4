import { expect, test } from "vitest";
import { destructions } from "../../src/assess/losses.ts";
import { combined, forEachReading, ZSH } from "../../src/effects/readings.ts";

function readingsOf(doubts) {
  const readings = [];
  forEachReading((reading) => readings.push(doubts.filter((doubt) => reading.assumes(doubt)).join("+")));
  return readings;
}

test("every combination of a few doubts is followed once, the plainest first", () => {
  expect(readingsOf([])).toEqual([""]);
  expect(readingsOf(["a", "b", "c"])).toEqual(["", "a", "b", "c", "a+b", "a+c", "b+c", "a+b+c"]);
});

test("of very many doubts, the shell is still among those followed", () => {
  const readings = readingsOf([...Array.from({ length: 40 }, (_, index) => `option ${index}`), ZSH]);
  expect([readings.length, readings[1]]).toEqual([16, ZSH]);
});

const keep = (path) => ({ kind: "keep", path, holder: "/backup", except: [], source: "cp" });
const remove = (path) => ({ kind: "delete", path, source: "rm" });
const run = (program) => ({ kind: "run", program, args: [], folder: "/", traits: [], activities: [], source: program });
const unprotected = (effects) =>
  [...destructions(effects)].flatMap(({ effect, keeps }) => (keeps.length > 0 ? [] : effect.path));

test("a copy in one reading excuses no delete in another", () => {
  expect(unprotected(combined([[keep("/a"), remove("/a")], [remove("/a")]]))).toEqual(["/a"]);
  expect(unprotected(combined([[remove("/a")], [keep("/a"), remove("/a")]]))).toEqual(["/a"]);
  expect(
    unprotected(
      combined([
        [keep("/a"), remove("/a")],
        [keep("/b"), remove("/b")],
      ]),
    ),
  ).toEqual([]);
});

test("a reading of which nothing new comes is left out", () => {
  const first = [run("ls"), remove("/a")];
  expect(combined([first, [run("other"), remove("/a")]])).toEqual(first);
});
