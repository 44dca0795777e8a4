import type { Thing } from "../../effect.ts";
import { isKnown } from "../../marks.ts";
import { stopByName } from "../processes.ts";
import { isMachineKey, isRegistryKey } from "../registry.ts";
import type { Cmdlet, Cmdlets, Parameters } from "./parameters.ts";
import { ANYTHING, fromText, textOf, textsOf, type Value } from "./values.ts";

const targetOf = (given: Parameters): Value => given.positional[0] ?? [...given.named.values()][0] ?? given.input ?? [];

const destroys =
  (thing: Thing): Cmdlet =>
  (given, { call }) =>
    void call.destroy(thing, textOf(targetOf(given)));

/** Cmdlets that change Windows itself, or what it manages. */
export const systemCmdlets: Cmdlets = {
  "format-volume clear-disk initialize-disk remove-partition remove-virtualdisk remove-storagepool reset-physicaldisk":
    destroys("disk"),
  "remove-localuser remove-localgroup disable-localuser remove-localgroupmember remove-aduser remove-adgroup remove-adcomputer remove-adorganizationalunit":
    destroys("user"),
  "stop-computer restart-computer": destroys("uptime"),
  "disable-computerrestore remove-wbbackupset remove-wbcatalog remove-vmsnapshot remove-vmcheckpoint clear-recyclebin":
    destroys("backup"),
  "unregister-scheduledtask": destroys("crontab"),
  "remove-vm": destroys("infrastructure"),
  "remove-service clear-eventlog remove-eventlog disable-bitlocker clear-tpm disable-netadapter remove-netfirewallrule remove-netipaddress remove-computer":
    destroys("system-setting"),
  "uninstall-windowsfeature remove-windowsfeature disable-windowsoptionalfeature remove-appxpackage":
    destroys("system-package"),
  "remove-itemproperty rp clear-itemproperty clear-item": (given, { call }) => {
    const key = textOf(given.take("path literalpath"));
    if (isRegistryKey(key)) call.destroy("system-setting", key);
  },
  "set-itemproperty sp new-itemproperty": (given, { call }) => {
    const key = textOf(given.take("path literalpath"));
    if (isMachineKey(key)) call.destroy("system-setting", key);
  },
  "set-mppreference set-netfirewallprofile": (given, { call }) => {
    const turnsOff = ([name, value]: [string, Value]): boolean =>
      name.startsWith("disable")
        ? /^(?:true|1)$/i.test(textOf(value))
        : name === "enabled" && /^(?:false|0)$/i.test(textOf(value));
    if ([...given.named].some(turnsOff)) call.destroy("system-setting", given.command);
  },
  "get-process gps ps": (given) =>
    given.get("id")
      ? ANYTHING
      : textsOf(given.take("name") ?? fromText("*")).map((text) => ({ text, isProcess: true })),
  "stop-process spps kill": (given, { call }) => {
    for (const name of textsOf(given.get("name processname") ?? given.input).filter(isKnown)) stopByName(call, name);
  },
  "get-wmiobject gwmi get-ciminstance gcim": (given) => fromText(textOf(given.take("classname query"))),
  "remove-wmiobject remove-ciminstance": (given, { call }) => {
    const subject = textOf(targetOf(given));
    if (/shadowcopy/i.test(subject)) call.destroy("backup", "shadow copies");
    if (/userprofile/i.test(subject)) call.destroy("user", "user profiles");
  },
  "get-secret get-azkeyvaultsecret get-azaccesstoken get-storedcredential get-secsecretvalue": (given, { call }) =>
    given.has("asplaintext") || /token|value/i.test(given.command)
      ? fromText(call.analysis.taint.mark({ kind: "credential", name: given.command }))
      : ANYTHING,
  "invoke-sqlcmd": (given, { call, files }) => {
    const file = given.get("inputfile");
    call.exec(["sqlcmd", "-Q", file ? files.read(textOf(file)) : textOf(given.take("query"))]);
  },
};

/** The cloud vendors' modules have thousands of cmdlets, and name them all alike. */
export const cloudCmdlet = (name: string): Cmdlet | undefined =>
  /^remove-(?:az(?!context|account)|ec2|s3|rds|ddb|cfn|eks|iam|lm|gc[es])/.test(name)
    ? destroys("cloud-resource")
    : undefined;
