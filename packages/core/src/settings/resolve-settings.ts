import { BadValueError, reject } from "../checks/check.js";
import { nearestName } from "../checks/nearest-name.js";
import { isPlainObject } from "../checks/plain-object.js";
import { SetupError } from "../setup-error.js";
import type { SpiderSettings } from "../spider/declared-settings.js";
import type { Spider } from "../spider/spider.js";
import { type Config, configOf, defineFields } from "./config.js";
import { ourNameFor } from "./foreign-names.js";
import { checkMemberNames } from "./member-names.js";
import type { Findings } from "./misnamed-members.js";
import { host } from "./network-checks.js";
import { combine, type Settings } from "./settings.js";
import {
  type CheckedSettings,
  isSettingName,
  type Row,
  SETTING_NAMES,
  type SettingName,
  SETTINGS,
} from "./table.js";

interface Resolved {
  settings: Settings;
  warnings: string[];
}

/**
 * Checks a spider's fields, with `overrides` on top, and throws one `SetupError` that lists every
 * fault. If there is none, the overrides and the name are also put on the spider.
 */
export function resolveSettings(spider: Spider, overrides: SpiderSettings = {}): Resolved {
  try {
    return resolve(spider, overrides);
  } catch (error) {
    throw error instanceof BadValueError ? new SetupError(error.message) : error;
  }
}

function resolve(spider: Spider, overrides: SpiderSettings): Resolved {
  if (!isPlainObject(overrides)) reject("settings", "an object", overrides);
  const changes = Object.fromEntries(
    Object.entries(overrides).filter(([, value]) => value !== undefined),
  );
  const { errors, warnings } = checkMemberNames(spider, Object.keys(changes));
  const checked = checkValues(spider, changes, { errors, warnings });
  if (errors.length > 0) throw new SetupError(listErrors(errors));

  const name = checked.name ?? (spider.constructor.name || "spider");
  const hasOwnKeys = spider.throttleKey != null;
  const config = configOf(spider);
  // Whether they must be hosts depends on the spider, so `checkConfig` could not tell.
  if (config && !hasOwnKeys)
    for (const key of config.domains) host(key, `In ${config.file}: Each key of domains`);
  const settings = combine(checked, name, hasOwnKeys);
  defineFields(spider, spider.name === name ? changes : { ...changes, name });
  const placed = (warning: string): string =>
    config?.warnings.includes(warning) ? `In ${config.file}: ${warning}` : warning;
  return { settings, warnings: warnings.map(placed) };
}

/** Checks the default export of a crawl.config.ts, and throws one `SetupError` that lists every fault. */
export function checkConfig(settings: unknown, file: string): Config {
  if (!isPlainObject(settings)) {
    throw new SetupError(
      `${file} must export its settings as an object: export default { downloadDelay: 1 };`,
    );
  }
  const errors = "name" in settings ? ["Each spider has a name of its own. Remove name."] : [];
  const warnings: string[] = [];
  checkValues({}, settings, { errors, warnings });
  if (errors.length === 1) throw new SetupError(`In ${file}: ${errors[0]}`);
  if (errors.length > 1) throw new SetupError(listErrors(errors, `The settings in ${file}`));
  return { file, settings, warnings };
}

function checkValues(
  fields: SpiderSettings,
  changes: Record<string, unknown>,
  { errors, warnings }: Findings,
): CheckedSettings {
  errors.push(...Object.keys(changes).flatMap(unknownSetting));
  const checked = {} as CheckedSettings;
  for (const name of SETTING_NAMES) {
    const row: Row = SETTINGS[name];
    let value: unknown;
    try {
      value = (name in changes ? changes[name] : fields[name]) ?? row.default;
      if (value === undefined) continue;
      Object.assign(checked, { [row.as ?? name]: row.check(value, name) });
      warnings.push(...unitWarnings(name, value));
    } catch (error) {
      const isWorded = error instanceof BadValueError || error instanceof SetupError;
      const fault = isWorded ? error.message : `Reading ${name}: ${String(error)}`;
      const isMethod = typeof value === "function" && !(name in changes);
      const hint = ` If ${name}() is a method of your own, rename it: ${name} is a setting.`;
      errors.push(isMethod ? fault + hint : fault);
    }
  }
  return checked;
}

function unknownSetting(name: string): string[] {
  if (isSettingName(name)) return [];
  const meant = ourNameFor(name, SETTING_NAMES) ?? nearestName(name, SETTING_NAMES);
  const fix = meant ? `Did you mean ${meant}?` : `The settings are: ${SETTING_NAMES.join(", ")}.`;
  return [`There is no setting "${name}". ${fix}`];
}

/** A bare number this large (a 100 s delay, a 17 min timeout) was probably meant as milliseconds. */
const SUSPICIOUS_SECONDS: Record<string, number> = { downloadDelay: 100, timeout: 1000 };

function unitWarnings(name: SettingName, value: any, path: string = name): string[] {
  if (name === "domains") {
    return Object.entries<SpiderSettings>(value).flatMap(([key, { downloadDelay }]) =>
      unitWarnings("downloadDelay", downloadDelay, `domains["${key}"].downloadDelay`),
    );
  }
  const threshold = SUSPICIOUS_SECONDS[name];
  if (!threshold || !(Number(value) >= threshold)) return [];
  return [
    `${path} is in seconds: ${value} seconds. Write "${value}ms" if you meant milliseconds, ` +
      `or "${value}s" to keep it.`,
  ];
}

function listErrors(errors: string[], whose = "The spider's settings"): string {
  if (errors.length === 1) return errors[0]!;
  return [`${whose} have ${errors.length} faults:`, ...errors].join("\n  - ");
}
