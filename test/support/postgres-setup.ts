import { findPostgres, startPostgres } from "./postgres.js";

export default async function setup(project) {
  const cluster = await startPostgres(findPostgres());
  project.provide("postgres", cluster.url);
  return cluster.stop;
}
