//! Containers, clusters, clouds and databases.

use super::rule::{When::*, *};
use super::sql;
use crate::arg::among;
use crate::options::Args;
use crate::why::*;

const COMPOSE_VALUES: &str = "-f -p --file --project-name --profile --env-file --project-directory";
const AWS_GETS: &str = "get get-caller-identity get-log-events filter-log-events get-parameter get-role \
    get-policy get-function get-item get-bucket-policy get-bucket-location";
const REDIS_READS: &str =
    "ping info get mget keys scan type ttl exists dbsize hget hgetall lrange llen smembers zrange";
const KUBE_VALUES: &str = "-n -s -l -o -f -c --namespace --context --kube-context --cluster --user \
    --server --kubeconfig --selector --output";
/// A kubeconfig can name a program that supplies credentials.
const KUBE_CASES: &[(When, Why)] = &[
    (With("--kubeconfig --post-renderer"), ALTERS_COMMANDS),
    (
        With("--profile-output --log-file --output-directory --output-dir --profile --dependency-update"),
        WRITES,
    ),
];

pub const RULES: &[Rule] = &[
    family("docker|podman|nerdctl")
        .values("-H -c -l --host --context --config --log-level")
        .when(&[(With("--config"), ALTERS_COMMANDS), (NoOperands, READS)])
        .examples(&["docker -v", "docker --context a ps"], &["docker --config . ps", "docker scout"]),
    family("docker|podman compose, docker-compose")
        .values(COMPOSE_VALUES)
        .examples(&["docker compose -f a.yml ps"], &["docker compose -f ps up"]),
    reads(
        "docker|podman|nerdctl ps|images|logs|inspect|version|info|top|stats|port|diff|history|\
         search|events, \
         docker|podman container|image|volume|network|context|manifest|service|node ls|list|inspect|\
         logs|history|top|stats|port|diff|show, docker buildx ls|version, \
         docker|podman system df|info, docker|podman compose ps|logs|ls|images|top|port|version, \
         docker-compose ps|logs|ls|images|top|port|version",
    )
    .prints(Prints::Depending(|args| if args.has("-q --quiet") { NAMES } else { ANYTHING }))
    .examples(&["docker ps -a", "docker image ls", "docker compose logs --tail 9 web"], &[]),
    reads("docker|podman compose config, docker-compose config")
        .values("-o --output")
        .when(&[(Output("-o --output"), WRITES), (With("--lock-image-digests"), WRITES)])
        .examples(&["docker compose config --services"], &["docker compose config -o a"]),
    rule(
        "docker|podman exec, docker|podman container|compose exec, docker-compose exec, \
         kubectl|oc exec",
        RUNS_PROGRAM,
    )
    .values("-e -u -w -n -c --env --user --workdir --namespace")
    .runs(Runs::Command(1))
    .examples(&[], &["docker exec a ls", "kubectl exec a -- rm b"]),
    rule(
        "docker|podman|nerdctl run|create|start|stop|restart|kill|pause|unpause|rm|rmi|build|pull|\
         tag|cp|commit|load|save|import|export|rename|update|login|logout, \
         docker|podman container|image|network|volume|context|buildx create|run|start|stop|restart|\
         kill|build|pull|tag|use|connect|disconnect, \
         docker|podman container|image|network rm|remove|prune, docker|podman builder prune, \
         docker|podman compose up|build|pull|run|start|stop|restart|kill|rm|create|cp, \
         docker-compose up|build|pull|run|start|stop|restart|kill|rm|create",
        CHANGES_CONTAINERS,
    )
    .when(&[(With("--push"), PUBLISHES)])
    .examples(&[], &["docker run --rm a ls", "docker compose up -d"]),
    rule("docker|podman compose down, docker-compose down", CHANGES_CONTAINERS)
        .when(&[(With("-v --volumes"), DESTROYS)])
        .examples(&[], &["docker compose down"]),
    rule("docker|podman volume rm|remove|prune, docker|podman system prune", DESTROYS)
        .examples(&[], &["docker system prune -af"]),
    rule("docker|podman|nerdctl|helm push, docker|podman image|compose|manifest push", PUBLISHES)
        .examples(&[], &["docker push a"]),
    family("kubectl|oc|helm")
        .values(KUBE_VALUES)
        .when(KUBE_CASES)
        .examples(&["kubectl -n a get pods"], &["kubectl -n get delete pod a", "kubectl proxy"]),
    reads(
        "kubectl|oc get|describe|logs|top|explain|version|api-resources|api-versions|cluster-info|\
         events|wait, kubectl|oc config view|current-context|get-contexts|get-clusters|get-users, \
         kubectl|oc auth can-i|whoami, kubectl|oc rollout status|history, \
         helm list|ls|status|get|history|show|search|version|env|lint|template, \
         helm repo|dependency|plugin list",
    )
    .values(KUBE_VALUES)
    .when(KUBE_CASES)
    .examples(
        &["kubectl get pods -A -o wide", "kubectl get pods --output json", "helm template a ."],
        &["helm template . --output-dir a", "kubectl get pods --kubeconfig a"],
    ),
    rule(
        "kubectl|oc apply|create|replace|patch|edit|scale|autoscale|set|label|annotate|expose|run|\
         rollout|drain|cordon|uncordon|taint, helm install|upgrade|rollback",
        DEPLOYS,
    )
    .when(&[(
        Test(|args| {
            args.options.iter().any(|option| {
                option.is("--dry-run")
                    && option.value.as_ref().is_none_or(|mode| mode.is_one_of("client server"))
            })
        }),
        CONNECTS,
    )])
    .examples(&[], &["kubectl apply -f a", "kubectl rollout restart deploy/a"]),
    rule(
        "kubectl|oc delete, helm uninstall|delete, terraform|tofu|pulumi|cdk destroy, \
         terraform|tofu state rm, dropdb",
        DESTROYS,
    )
    .examples(&[], &["kubectl delete pod a", "terraform destroy"]),
    rule(
        "kubectl|oc config use-context|set|set-context|set-cluster|set-credentials|unset|\
         delete-context, helm repo add|update|remove",
        CHANGES_SETTINGS,
    )
    .examples(&[], &["kubectl config use-context a"]),
    reads("kubectl kustomize, kustomize build")
        .when(&[(Besides(""), UNKNOWN_OPTION)])
        .examples(&["kustomize build a"], &["kubectl kustomize a -o b"]),
    family("terraform|tofu")
        .whole_words()
        .when(&[(NoOperands, READS)])
        .examples(&["terraform -version", "terraform -chdir=a output"], &["terraform plan"]),
    reads(
        "terraform|tofu version|show|output|graph|validate|providers, \
         terraform|tofu state|workspace list|show",
    )
    .examples(&["terraform state list"], &[]),
    rule("terraform|tofu fmt", EDITS)
        .whole_words()
        .when(&[(With("-check"), READS)])
        .examples(&["terraform fmt -check"], &["terraform fmt", "terraform fmt -check=false"]),
    rule(
        "terraform|tofu init|get, terraform|tofu providers lock|mirror, \
         terraform|tofu workspace new|select, kubectl cp",
        CHANGES_FILES,
    )
    .examples(&[], &["terraform init"]),
    rule(
        "terraform|tofu apply|import|taint, pulumi up, \
         cdk|sam|serverless|sls|firebase|netlify|fly|flyctl|wrangler|vercel|kamal|mvn deploy, \
         docker stack deploy, railway up, ansible-playbook",
        DEPLOYS,
    )
    .examples(&[], &["terraform apply", "fly deploy"]),
    family("vercel").when(&[(NoOperands, DEPLOYS)]).examples(&["vercel --version"], &["vercel --prod"]),
    rule("aws", CONNECTS)
        .values("--profile --region --output --query --endpoint-url")
        .when(&[
            (Test(|args| aws_verb(args, "delete terminate rm rb")), DESTROYS),
            (Test(|args| aws_verb(args, "deploy")), DEPLOYS),
            (
                Test(|args| {
                    aws_verb(args, "create put update modify run start stop attach detach mv mb sync set")
                }),
                CHANGES_REMOTE,
            ),
            // Several `get-` operations save to a file named by their last operand.
            (
                Test(|args| {
                    aws_verb(args, "describe list ls tail head")
                        || args.operands.get(1).is_some_and(|operation| operation.is_one_of(AWS_GETS))
                }),
                READS,
            ),
        ])
        .examples(
            &["aws s3 ls", "aws --profile a ec2 describe-instances"],
            &["aws s3 rm s3://a/ls", "aws s3api get-object --key a b"],
        ),
    rule("gcloud|az", CONNECTS)
        .values("--project --region --zone --format -g -n -o --name --resource-group")
        .when(&[
            (Operand("delete"), DESTROYS),
            (Operand("deploy"), DEPLOYS),
            (Operand("create update set start stop reset restart add remove enable disable"), CHANGES_REMOTE),
            (Test(cloud_lists), READS),
        ])
        .examples(
            &["gcloud config list", "az account show"],
            &["gcloud run deploy list", "gcloud compute ssh list"],
        ),
    rule("sqlite3", CONNECTS)
        .whole_words()
        .when(&[
            (Test(|args| args.operands.iter().skip(1).any(|statement| sql::destroys(statement))), DESTROYS),
            (
                Test(|args| args.operands.iter().skip(1).any(|statement| sql::changes(statement))),
                CHANGES_DATA,
            ),
            (
                Besides("-readonly -header -column -csv -json -line -table -box -markdown -batch"),
                UNKNOWN_OPTION,
            ),
            (
                Test(|args| {
                    args.operands.len() > 1
                        && args.operands[0].more().is_none()
                        && args.operands[1..].iter().all(|statement| sql::reads(statement))
                }),
                READS,
            ),
            (Test(|args| args.operands.len() < 2), RUNS_INPUT),
        ])
        .examples(
            &["sqlite3 a.db .tables", "sqlite3 a.db 'select count(*) from t'"],
            &["sqlite3 a.db 'select 1; drop table t'", "sqlite3 a.db '.output b'", "sqlite3 a.db < b"],
        ),
    rule("psql", CONNECTS)
        .values("-c -d -h -p -U -f -o --command --dbname")
        .when(&[
            (Test(|args| args.values("-c --command").any(sql::destroys)), DESTROYS),
            (Test(|args| args.values("-c --command").any(sql::changes)), CHANGES_DATA),
            (Besides("-c -d -h -p -U -l -t -A -x -X -q -w --command --dbname --list --csv"), UNKNOWN_OPTION),
            (Without("-c --command -l --list"), RUNS_INPUT),
            (Test(|args| args.values("-c --command").all(sql::reads)), READS),
        ])
        .examples(
            &[r"psql -d a -c '\dt'", "psql -l"],
            &["psql -c 'delete from t'", "psql -c 'select wipe()'", "psql -f a.sql"],
        ),
    rule("mysql|mariadb", CONNECTS)
        .values("-e -u -h -P -D -p? --execute")
        .when(&[
            (Test(|args| args.values("-e --execute").any(sql::destroys)), DESTROYS),
            (Test(|args| args.values("-e --execute").any(sql::changes)), CHANGES_DATA),
            (Besides("-e -u -h -P -D -p -N -B -t --execute"), UNKNOWN_OPTION),
            (Without("-e --execute"), RUNS_INPUT),
            (Test(|args| args.values("-e --execute").all(sql::reads)), READS),
        ])
        .examples(
            &["mysql -uroot -e 'show tables' a"],
            &["mysql -e 'select 1 into outfile \"a\"'", "mysql a < b.sql"],
        ),
    rule("redis-cli", CONNECTS)
        .runs(Runs::Operands)
        .values("-h -p -n -a -u")
        .when(&[
            (Test(|args| redis_verb(args, "flushall flushdb")), DESTROYS),
            (Test(|args| redis_verb(args, "set del hset hdel expire incr lpush rpush sadd")), CHANGES_DATA),
            (Besides("-h -p -n -a -u --raw"), UNKNOWN_OPTION),
            (Test(|args| redis_verb(args, REDIS_READS)), READS),
            (NoOperands, RUNS_INPUT),
        ])
        .examples(&["redis-cli -p 1 GET a"], &["redis-cli FLUSHALL", "redis-cli --eval a get"]),
    reads("pg_isready").examples(&["pg_isready -h localhost"], &[]),
    rule(
        "createdb|pg_restore, prisma db push|seed, prisma migrate dev|deploy, \
         alembic upgrade|downgrade, rails|rake db:migrate|db:seed",
        CHANGES_DATA,
    )
    .examples(&[], &["alembic upgrade head"]),
    rule("prisma migrate reset, rails|rake db:drop|db:reset", DESTROYS)
        .examples(&[], &["npx prisma migrate reset"]),
];

fn aws_verb(args: &Args, verbs: &str) -> bool {
    let known = args.operands.iter().take(2).all(|word| word.known().is_some());
    known
        && args
            .operands
            .get(1)
            .and_then(|operation| operation.text.split('-').next())
            .is_some_and(|verb| among(verbs, verb))
}

/// Groups nest to any depth, so a reading verb counts only after words that are known to be groups.
fn cloud_lists(args: &Args) -> bool {
    const GROUPS: &str = "config configurations auth projects compute instances disks networks container \
        clusters run services functions storage buckets sql iam service-accounts account group vm aks acr \
        webapp resource";
    args.operands
        .iter()
        .find(|word| !word.is_one_of(GROUPS))
        .is_some_and(|verb| verb.is_one_of("list describe show get-value version info"))
}

fn redis_verb(args: &Args, verbs: &str) -> bool {
    args.operands
        .first()
        .and_then(|verb| verb.known())
        .is_some_and(|verb| among(verbs, &verb.to_ascii_lowercase()))
}
