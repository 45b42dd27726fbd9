//! A team's shared PostgreSQL.
