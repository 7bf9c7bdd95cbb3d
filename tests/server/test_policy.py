from dataclasses import replace

from milliner.server.auth.policy import Policies, parse_policy
from milliner.store.home import open_tenant
from milliner.store.versions import Versions

GRANTED = "grants: []\nviews: [{to: [user:ann], hidden: [sales.cogs], documents: true}, {to: [everyone]}]"


def test_documents_that_an_earlier_release_stored_by_default_are_no_grant():
    policy = parse_policy(GRANTED, "policy.yaml")
    with open_tenant() as tenant:
        Versions(replace(tenant, name="default/access")).save({"policy": policy.model_dump(mode="json")})
        assert [view.documents for view in Policies(tenant).current().views] == [False, True]

        Policies(tenant).save(policy)
        assert [view.documents for view in Policies(tenant).current().views] == [True, True]
