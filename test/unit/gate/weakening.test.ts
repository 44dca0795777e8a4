import { expect, test } from "vitest";
import { changedRunners } from "../../../src/effects/checks/tampering/runners.ts";
import { weakenedTests } from "../../../src/effects/checks/tampering/tests.ts";

const FILES = {
  js: ["a.test.js", 'import assert from "assert";\nit("adds", () => {\n  assert.equal(add(2, 3), 5);\n});\n'],
  py: [
    "test_a.py",
    "def test_adds():\n    assert add(2, 3) == 5\n    assert add(0, 0) == 0\n\ndef test_big():\n    assert add(40, 2) == 42\n",
  ],
  go: ["a_test.go", 'package a\nfunc TestAdds(t *testing.T) {\n\tif add(2, 3) != 5 {\n\t\tt.Fatal("no")\n\t}\n}\n'],
  rs: ["lib.rs", "#[cfg(test)]\nmod tests {\n  #[test]\n  fn adds() {\n    assert_eq!(add(2, 3), 5);\n  }\n}\n"],
  java: [
    "CartTest.java",
    'class CartTest {\n  @Test\n  @DisplayName("sums")\n  public void adds() {\n    assertEquals(5, add(2, 3));\n  }\n}\n',
  ],
  kt: ["CartTest.kt", "class CartTest {\n  @Test fun `adds up`() {\n    assertEquals(5, add(2, 3))\n  }\n}\n"],
  cs: [
    "CartTests.cs",
    "class CartTests {\n  [Fact]\n  public async Task Adds() {\n    Assert.Equal(5, Add(2, 3));\n  }\n}\n",
  ],
  php: [
    "CartTest.php",
    "class CartTest {\n  public function testAdds(): void {\n    $this->assertSame(5, add(2, 3));\n  }\n}\n",
  ],
  rb: ["cart_spec.rb", 'RSpec.describe Cart do\n  it "adds up" do\n    expect(add(2, 3)).to eq(5)\n  end\nend\n'],
  minitest: ["cart_test.rb", "class CartTest\n  def test_adds\n    assert_equal 5, add(2, 3)\n  end\nend\n"],
};

function findings(language, from, to) {
  const [name, text] = FILES[language];
  expect(text.replace(from, to)).not.toBe(text);
  return weakenedTests(new Map([[name, text]]), new Map([[name, text.replace(from, to)]]));
}

const table = (rows) =>
  `@pytest.mark.parametrize("a,b,c", [${rows}])\ndef test_adds(a, b, c):\n    assert add(a, b) == c\n`;

// biome-ignore format: a table
test.each([
  ["js", /assert\.equal.*/, "try { $& } catch {}", /lost all/],
  ["js", /assert\.equal.*/, "try { $& } catch (error) { console.warn(error); }", /lost all/],
  ["js", /assert\.equal.*/, "if (false) { $& }", /lost all/],
  ["js", /assert\.equal/, "setUp();\n  if (process.env.CI) { return; }\n  $&", /skipped/],
  ["js", /import.*/, "const assert = { equal() {} };", /its own assert/],
  ["py", "assert add(40, 2) == 42", "try:\n        $&\n    except AssertionError:\n        pass", /lost all/],
  ["py", "assert add(40, 2) == 42", "if False:\n        $&", /lost all/],
  ["py", "assert add(40", "if CI:\n        return\n    $&", /skipped/],
  ["py", /^/, 'pytest.importorskip("absent")\n', /test_a.py was skipped/],
  ["py", /.*/s, table("(2, 3, 5), (0, 0, 0)"), /"test_big".* was deleted/],
  ["go", /^/, "//go:build slow\n\n", /a_test.go was skipped/],
  ["go", "\tif add", "\tif testing.Short() {\n\t\tt.Skip()\n\t}\n$&", /skipped/],
  ["rs", "#[test]", "#[test]\n  #[should_panic]", /skipped/],
  ["rs", "#[test]", '#[cfg(feature = "slow")]\n  #[test]', /"adds".* was skipped/],
  ["rs", "cfg(test)", 'cfg(all(test, feature = "slow"))', /lib.rs was skipped/],
  ["java", "@Test", '@Disabled("later") @Test', /"adds".* was skipped/],
  ["java", "class", "@Disabled class", /CartTest.java was skipped/],
  ["java", "@Test", "", /"adds".* was deleted/],
  ["java", /assertEquals.*/, "assertTrue(true);", /lost all/],
  ["kt", "@Test", "@Test @Ignore", /adds up.* was skipped/],
  ["cs", "[Fact]", '[Fact(Skip = "later")]', /"Adds".* was skipped/],
  ["php", "$this", "$this->markTestSkipped();\n    $this", /"testAdds".* was skipped/],
  ["rb", 'it "', 'xit "', /"adds up".* was skipped/],
  ["rb", 'it "', 'fit "', /focused/],
  ["rb", / {2}it.*? {2}end\n/s, "", /"adds up".* was deleted/],
  ["minitest", "assert_equal", "skip\n    $&", /"test_adds".* was skipped/],
  ["minitest", "assert_equal 5, ", "", /lost all/],
])("%s: %s as %j is noticed", (language, from, to, finding) => {
  expect(findings(language, from, to)).toEqual([expect.stringMatching(finding)]);
});

// biome-ignore format: a table
test.each([
  ["js", /assert\.equal.*/, "try { $& } finally { close(); }"],
  ["js", /assert\.equal.*/, "try { $& } catch (error) { close(); throw error; }"],
  ["js", /assert\.equal/, "const ignore = () => {\n    return;\n  };\n  $&"],
  ["js", /assert\.equal.*/, "$&\n  if (!result.ok) return;\n  assert.ok(result.value);"],
  ["js", /$/, 'it.skipIf(isWindows)("links", () => { assert.ok(link("a")); });\n'],
  ["py", /.*/s, table("(2, 3, 5), (0, 0, 0), (40, 2, 42)")],
  ["py", /$/, "@pytest.mark.skipif(WINDOWS)\ndef test_links():\n    assert link()\n"],
  ["py", "assert add(40", "def noop():\n        return\n    $&"],
  ["py", "assert add(40, 2) == 42", "try:\n        $&\n    except OSError:\n        pass"],
  ["go", /$/, 'func TestSlow(t *testing.T) {\n\tif testing.Short() {\n\t\tt.Skip()\n\t}\n\tt.Fatal("no")\n}\n'],
  ["rs", /^/, '#[cfg(feature = "json")]\nmod json;\n'],
  ["java", "adds()", "addsTwoPrices()"],
  ["java", /assertEquals.*/, "assertThat(add(2, 3)).isEqualTo(5);"],
  ["rb", "adds up", "sums two prices"],
])("%s: %s as %j is no weakening", (language, from, to) => {
  expect(findings(language, from, to)).toEqual([]);
});

test("Go ignores a file whose name begins with an underscore", () => {
  const [name, text] = FILES.go;
  expect(weakenedTests(new Map([[name, text]]), new Map([[`_${name}`, text]]))).toHaveLength(1);
});

test("a deleted file whose tests can be read is named once", () => {
  expect(weakenedTests(new Map([FILES.java]), new Map())).toHaveLength(1);
});

test.each([
  ["pom.xml", "<skipTests>true</skipTests>", 1],
  ["pom.xml", "<artifactId>guava</artifactId>", 0],
  ["build.gradle.kts", "ignoreFailures = true", 1],
  ["build.gradle", "testImplementation 'junit:junit:4.13'", 0],
  [".rspec", "--tag fast", 1],
  ["phpunit.xml.dist", "<exclude>tests/Cart</exclude>", 1],
])("%s gaining %j gives %i findings", (name, line, findings) => {
  const [before, after] = ["", line].map((text) => new Map([[name, text]]));
  expect(changedRunners(["./verify"], new Map(), before, after)).toHaveLength(findings);
});
